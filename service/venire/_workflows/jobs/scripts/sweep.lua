-- Erases a finished job or a stalled upload whose time is up. An unfinished job that has made no
-- progress for as long is cancelled instead, so that its results are kept like any other's.
local due = call('ZSCORE', sweep, id)
if not due or tonumber(due) > now then return end

local stalled_at = number('progress_at') + math.max(number('retention'), 2 * 86400000)
if not is_active() then
  if in_flight() == 0 then erase() end
elseif stalled_at <= now then
  close('cancelled')
else
  call('ZADD', sweep, stalled_at, id)
end
