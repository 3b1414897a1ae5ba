-- Returns the job of a fit under way, '' if there is none, or nil if there was no calibration.
local job = get('fit_job')
local found = call('UNLINK', unpack(KEYS, 4))
call('ZREM', listing, entry)
call('ZREM', due, entry)
call('HDEL', stamps, entry)
return found > 0 and (job or '')
