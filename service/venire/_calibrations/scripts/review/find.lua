local id = ARGV[4]
local fate = fate_of(id)
if fate == 'answered' then return {fate, call('HGET', answers, id)} end
if fate ~= 'waiting' then return {fate} end
local drawn_at = tonumber(call('ZSCORE', rooms.random, id))
return {fate, call('HGET', waiting, id), drawn_at and 1 or 0, passed_over(drawn_at or 0)}
