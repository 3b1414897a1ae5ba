-- Returns the count of labels, and for each row the claim that stood before it: '' if none did.
-- It stops at the first row for which there is no room. Nil: the question is no longer this one.
-- 'raced': a label has changed since the caller read it, and nothing was stored.
local question, most = ARGV[3], tonumber(ARGV[4])
if get('question') ~= question then return false end
for i = 5, #ARGV, 6 do
  if not is_as_read(ARGV[i], ARGV[i + 1]) then return 'raced' end
end

local before = {}
for i = 5, #ARGV, 6 do
  local id, _, claim, record, count, place = unpack(ARGV, i, i + 5)
  local stood = call('HGET', claims, id)
  if not stood and call('HLEN', labels) >= most then break end
  if claim ~= '' then
    store_label(id, claim, record, tonumber(place))
  elseif record ~= '' then -- only its reviewer, note or history is new
    call('HSET', labels, id, record)
  end
  -- The most, not the sum, so that an upload can be sent again.
  if tonumber(count) > count_of(id) then
    call('HSET', counts, id, count)
    revise()
  end
  before[#before + 1] = stood or ''
end
return {call('HLEN', labels), before}
