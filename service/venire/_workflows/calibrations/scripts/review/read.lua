-- Returns a page of a room, as {id, record, what the panel said, is skipped, is supplied}.
local room, first, count, page = rooms[ARGV[4]], tonumber(ARGV[5]), tonumber(ARGV[6]), {}
local found = call('ZRANGE', room, first, first + count - 1, 'WITHSCORES')
for i = 1, #found, 2 do
  local id, is_supplied = found[i], tonumber(found[i + 1]) < LAST_LOT
  local flags = {call('ZSCORE', skipped, id) and 1 or 0, is_supplied and 1 or 0}
  page[#page + 1] = {id, call('HGET', waiting, id), call('HGET', judged, id) or '', unpack(flags)}
end
return page
