local id = ARGV[4]
local fate = fate_of(id)
if fate ~= 'waiting' then return fate end
local is_drawn = call('ZSCORE', rooms.random, id)
settle(id, '')
if is_drawn then pass_over() end
return 'done'
