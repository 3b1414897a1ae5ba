-- The arguments after the first are the place and the id of each label that had been deleted.
if ARGV[4] == '1' then call('HSET', head, 'corrected', get('revision')) end
for i = 5, #ARGV, 2 do call('ZADD', arrivals, 'NX', ARGV[i], ARGV[i + 1]) end
call_lookout()
return 1
