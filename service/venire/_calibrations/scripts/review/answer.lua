-- Turns a waiting item into a label, in one step: so only the first answer does.
local id, claim, record, answer, most = unpack(ARGV, 4)
local fate = fate_of(id)
if fate ~= 'waiting' then return fate end
if call('HLEN', labels) >= tonumber(most) then return 'full' end

local drawn_at = tonumber(call('ZSCORE', rooms.random, id))
store_label(id, claim, record)
settle(id, answer)
if drawn_at then
  call('HSET', head, 'review:reached', written(math.max(drawn_at, tally('reached'))),
    'review:passed_over', string.format('%.6f', tally('passed_over') * FORGETTING))
end
return 'done'
