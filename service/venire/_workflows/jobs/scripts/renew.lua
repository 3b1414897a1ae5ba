-- Extends a worker's leases, and says that it can take the job. Returns which it has lost.
local lease, can_take = ARGV[2], ARGV[3] == '1'
if can_take then call('ZADD', queue, 'XX', now, id) end

local lost = {}
for i = 4, #ARGV, 2 do
  local row, token = ARGV[i], ARGV[i + 1]
  if call('HGET', holders, row) == token then
    call('ZADD', leases, now + lease, row)
  else
    lost[#lost + 1] = i / 2 - 2
  end
end
return lost
