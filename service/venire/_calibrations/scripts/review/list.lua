-- Returns how many wait, how many of the random sample were passed over, and a page of {id, item}.
local page = {}
for i, id in ipairs(call('ZRANGEBYSCORE', line, 0, '+inf', 'LIMIT', 0, ARGV[4])) do
  page[i] = {id, call('HGET', waiting, id)}
end
return {call('ZCARD', line), passed_over(tally('reached')), page}
