-- Stores a drift state unless another change came first. Returns 1, or 0 on a clash, or nil if it is gone.
local birth, number, turn, watch, news, redraws = unpack(ARGV, 3, 8)
if get('birth') ~= birth then return false end
if (call('HGET', watches, 'turn:' .. number) or '') ~= turn then return 0 end

call('HSET', watches, number, watch, 'turn:' .. number, stamp)
if redraws == '1' then call('HSET', head, 'draw', stamp) end
if news ~= '' then
  call('HSET', head, 'drift:' .. number, news)
  add_evidence(9)
  announce()
  call_lookout()
end
return 1
