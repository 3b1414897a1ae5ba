-- Makes a job the calibration's fit. Returns the job that was, '' if none, or nil if it is gone.
local birth, job, record = ARGV[3], ARGV[4], ARGV[5]
if get('birth') ~= birth then return false end
local superseded = get('fit_job')
call('HSET', head, 'fit_job', job, 'fit', record)
return superseded or ''
