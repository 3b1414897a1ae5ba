-- Stores a watch unless another change came first. Returns 1, or 0 on a clash, or nil if it is gone.
local birth, number, turn, watch, news, redraws, withdraws = unpack(ARGV, 3)
if get('birth') ~= birth then return false end
if (call('HGET', watches, 'turn:' .. number) or '') ~= turn then return 0 end

call('HSET', watches, number, watch, 'turn:' .. number, stamp)
if redraws == '1' then call('HSET', head, 'draw', stamp) end
if news ~= '' then
  call('HSET', head, 'drift:' .. number, news)
  -- Labels watch one version only, so every other that has been stored falls with it.
  if withdraws == '1' and not get('fallen:' .. number) then
    for each = 1, tonumber(get('latest')) do call('HSETNX', head, 'fallen:' .. each, number) end
  end
  announce()
  call_lookout()
end
return 1
