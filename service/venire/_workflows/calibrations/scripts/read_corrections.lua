-- Returns the number of the last label looked at, and the ids of those that replaced another.
local after, rows, ids = ARGV[3], ARGV[4], {}
local found = call('ZRANGEBYSCORE', order, '(' .. after, '+inf', 'WITHSCORES', 'LIMIT', 0, rows)
for i = 1, #found, 2 do
  local arrived = call('ZSCORE', arrivals, found[i])
  if arrived and arrived ~= found[i + 1] then ids[#ids + 1] = found[i] end
end
return {tonumber(found[#found] or get('revision')), ids}
