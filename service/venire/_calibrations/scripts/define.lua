-- Creates a calibration, or sets its scope. Its question is fixed while it has labels or versions.
local format, question, scope, only_if_new = ARGV[3], ARGV[4], ARGV[5], ARGV[6] == '1'
local tenant = ARGV[7]
local asked = get('question')
if not asked then
  call('HSET', head, 'format', format, 'birth', stamp, 'question', question, 'scope', scope)
  call('HSET', head, 'tenant', tenant)
  call('ZADD', listing, 0, entry)
  announce()
  return 'created'
end
if get('format') ~= format then return 'foreign' end
if asked ~= question and call('EXISTS', labels, versions) > 0 then return 'fixed' end
if get('scope') ~= scope and not (only_if_new and asked == question) then
  call('HSET', head, 'question', question, 'scope', scope)
  revise()
end
return 'kept'
