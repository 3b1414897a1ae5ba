-- Sets the next look, unless something has called for an earlier one meanwhile.
local turn, next_look = tonumber(ARGV[3]), ARGV[4]
if not get('birth') then return call('ZREM', due, entry) end
if tonumber(call('ZSCORE', due, entry)) == turn then call('ZADD', due, next_look, entry) end
