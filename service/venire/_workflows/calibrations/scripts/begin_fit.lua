-- Makes a job the calibration's fit. Returns nil if the calibration is gone, or one of:
--   {'begun', the job that was, or ''}
--   {'running'}: a fit with this spec is under way, other than the one that the caller found lost
--   {'erased', revision}: the job may hold a label that has been deleted since
local birth, job, record, digest, lost, revision = unpack(ARGV, 3)
if get('birth') ~= birth then return false end
local superseded = get('fit_job')
if superseded and superseded ~= lost and get('fit_digest') == digest then return {'running'} end
if tonumber(get('erased_at') or 0) > tonumber(revision) then return {'erased', get('revision')} end
call('HSET', head, 'fit_job', job, 'fit', record, 'fit_digest', digest)
return {'begun', superseded or ''}
