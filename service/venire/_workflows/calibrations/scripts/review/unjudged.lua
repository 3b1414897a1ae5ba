-- Returns the supplied items that the panel has yet to judge, in the order in which they are dealt.
local ids = {}
for _, room in ipairs({rooms.random, rooms.targeted}) do
  for _, id in ipairs(call('ZRANGEBYSCORE', room, 0, written(LAST_LOT))) do
    if call('HEXISTS', judged, id) == 0 then ids[#ids + 1] = id end
  end
end
return ids
