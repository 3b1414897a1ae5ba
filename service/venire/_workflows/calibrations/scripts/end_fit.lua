-- Ends a fit that gave no version, unless another has taken its place.
local job, record = ARGV[3], ARGV[4]
if get('fit_job') ~= job then return 0 end
call('HDEL', head, 'fit_job')
if record == '' then call('HDEL', head, 'fit') else call('HSET', head, 'fit', record) end
return 1
