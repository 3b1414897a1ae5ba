-- Returns a page of {number, id, claim}, of the labels that first came after a number.
local after, rows, page = ARGV[3], ARGV[4], {}
repeat
  local found = call('ZRANGEBYSCORE', arrivals, '(' .. after, '+inf', 'WITHSCORES', 'LIMIT', 0, rows)
  for i = 1, #found, 2 do
    local claim = call('HGET', claims, found[i])
    if claim then
      page[#page + 1] = {tonumber(found[i + 1]), found[i], claim}
    else -- deleted before it was counted, so it is new if it comes again
      call('ZREM', arrivals, found[i])
    end
  end
until #page > 0 or #found == 0
return page
