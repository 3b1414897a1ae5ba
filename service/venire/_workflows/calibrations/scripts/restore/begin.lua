-- Takes the backup's numbers for labels and versions, so that nothing new is given one of them.
local revision, latest, draw, deleted_disputes = unpack(ARGV, 4)
call('HSET', head, 'revision', math.max(revision, get('revision') or 0))
if latest ~= '' then call('HSET', head, 'latest', math.max(latest, get('latest') or 0)) end
if draw ~= '' then call('HSETNX', head, 'draw', draw) end
call('HSET', head, 'deleted_disputes', math.max(deleted_disputes, get('deleted_disputes') or 0))
return 1
