-- Remembers the latest few bounds that callers have asked for, and when.
local bound, now, most = ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])
if not get('birth') then return end

local bounds, count, oldest = cjson.decode(get('bounds') or '{}'), 0, bound
bounds[bound] = now
for each, at in pairs(bounds) do
  count = count + 1
  if at < bounds[oldest] then oldest = each end
end
if count > most then bounds[oldest] = nil end
call('HSET', head, 'bounds', cjson.encode(bounds))
