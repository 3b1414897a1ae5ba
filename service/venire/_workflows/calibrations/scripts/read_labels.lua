-- Returns a page of {number, record, count}. Nil where the calibration is gone, not merely empty.
local birth, after, rows, bytes = ARGV[3], ARGV[4], ARGV[5], tonumber(ARGV[6])
if get('birth') ~= birth then return false end

local page = {}
local found = call('ZRANGEBYSCORE', order, '(' .. after, '+inf', 'WITHSCORES', 'LIMIT', 0, rows)
for i = 1, #found, 2 do
  local record = call('HGET', labels, found[i])
  if not record then return redis.error_reply('ERR a label has been evicted') end
  page[#page + 1] = {tonumber(found[i + 1]), record, count_of(found[i])}
  bytes = bytes - #record
  if bytes <= 0 then break end
end
return page
