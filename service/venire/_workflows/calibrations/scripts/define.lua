-- Creates a calibration, or sets its scope. Its question is fixed while it has labels, versions or
-- items under review.
local format, question, scope, only_if_new = ARGV[3], ARGV[4], ARGV[5], ARGV[6] == '1'
local tenant, reworded = ARGV[7], ARGV[8] -- reworded: the question whose labels the caller keeps

local function set_scope()
  call('HSET', head, 'question', question, 'scope', scope)
  if type(cjson.decode(scope).target_error) ~= 'number' then return end
  if not get('random') then
    call('HSET', head, 'random', 0)
    for _, claim in ipairs(call('HVALS', claims)) do count_random(claim, 1) end
  end
  call_lookout()
end

local asked = get('question')
if not asked then
  call('HSET', head, 'format', format, 'birth', stamp, 'tenant', tenant)
  set_scope()
  call('ZADD', listing, 0, entry)
  announce()
  return 'created'
end
if get('format') ~= format then return 'foreign' end
local is_in_use = call('EXISTS', labels, versions, waiting) > 0
if asked ~= question and asked ~= reworded and is_in_use then return 'fixed' end
if get('scope') ~= scope and not (only_if_new and asked == question) then
  set_scope()
  if asked ~= question then call('UNLINK', judged, disputes) end
  revise()
end
return 'kept'
