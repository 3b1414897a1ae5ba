-- Notes something of items, as pairs of an id and a record, but never of one that has been erased.
local key, needs = unpack(({
  judged = {judged, waiting}, overlap = {overlap, labels}, disputes = {disputes, labels},
  answers = {answers, labels},
})[ARGV[4]])
local is_whole = ARGV[5] == '1'
if is_whole then call('UNLINK', key) end
for i = 6, #ARGV, 2 do
  if call('HEXISTS', needs, ARGV[i]) == 1 then call('HSET', key, ARGV[i], ARGV[i + 1]) end
end
