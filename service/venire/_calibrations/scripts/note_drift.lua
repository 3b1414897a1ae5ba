local birth, number, record = ARGV[3], ARGV[4], ARGV[5]
if get('birth') ~= birth then return 0 end
call('HSET', head, 'drift:' .. number, record)
announce()
return 1
