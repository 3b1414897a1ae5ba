-- Turns a waiting item into a label, in one step: so only the first answer does.
local id, builds_on, claim, record, answer, most, count, for_overlap = unpack(ARGV, 4)
local MOST_OVERLAP = 100
local fate = fate_of(id)
if fate ~= 'waiting' then return fate end
if not is_as_read(id, builds_on) then return 'raced' end
if call('HEXISTS', labels, id) == 0 and call('HLEN', labels) >= tonumber(most) then return 'full' end

local drawn_at = place_of(id)
leave_review(id)
store_label(id, claim, record)
settle(id, answer)
if tonumber(count) > 1 then call('HSET', counts, id, count) end
if for_overlap ~= '' and call('HLEN', overlap) < MOST_OVERLAP then
  call('HSET', overlap, id, for_overlap)
end
if drawn_at then
  call('HSET', head, 'review:reached', written(math.max(drawn_at, tally('reached'))),
    'review:passed_over', string.format('%.6f', tally('passed_over') * FORGETTING))
end
return 'done'
