-- Returns the given ids that still have labels, made up to a count from evenly over all labels.
local wanted, chosen, taken = tonumber(ARGV[3]), {}, {}
local function take(id)
  if #chosen < wanted and not taken[id] and call('HEXISTS', labels, id) == 1 then
    taken[id], chosen[#chosen + 1] = true, id
  end
end

for i = 4, #ARGV do take(ARGV[i]) end
local total = call('ZCARD', order)
local steps = math.min(wanted, total)
for step = 0, steps - 1 do
  local rank = math.floor(step * total / steps)
  take(call('ZRANGE', order, rank, rank)[1])
end
return chosen
