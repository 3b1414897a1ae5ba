local id = ARGV[4]
local fate = fate_of(id)
if fate ~= 'waiting' then return fate end
call('ZADD', line, written(now), id)
return 'done'
