-- Returns the count of labels, and for each row the claim that stood before it: '' if none did.
-- It stops at the first row for which there is no room. Nil: the question is no longer this one.
local question, replaces, most = ARGV[3], ARGV[4] == '1', tonumber(ARGV[5])
if get('question') ~= question then return false end

local before = {}
for i = 6, #ARGV, 4 do
  local id, claim, record, count = unpack(ARGV, i, i + 3)
  local stood = call('HGET', claims, id)
  if not stood and call('HLEN', labels) >= most then break end
  if not stood or (replaces and stood ~= claim) then store_label(id, claim, record) end
  -- The most, not the sum, so that an upload can be sent again.
  if tonumber(count) > count_of(id) then
    call('HSET', counts, id, count)
    revise()
  end
  before[#before + 1] = stood or ''
end
return {call('HLEN', labels), before}
