-- Returns the jobs that work for it, '' where there is none, or nil if there was no calibration.
local jobs = {get('fit_job') or '', get('review:job') or ''}
local found = call('UNLINK', unpack(KEYS, 4))
call('ZREM', listing, entry)
call('ZREM', due, entry)
call('HDEL', stamps, entry)
return found > 0 and jobs
