local number = ARGV[3]
if call('HEXISTS', versions, number) == 0 then return 0 end
call('HSET', head, 'active', number)
if get('staged') == number then
  call('HDEL', head, 'staged')
elseif not get('fit_job') then
  call('HDEL', head, 'fit')
end
announce()
call_lookout()
return 1
