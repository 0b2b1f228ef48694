"""The Lua that makes each step atomic. The `#!lua` line has Redis refuse a write whole when it is full."""

from hashlib import sha1


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = sha1(source.encode(), usedforsecurity=False).hexdigest()


# KEYS: main stream, side stream, indexes.
# ARGV: the length and last hash seen of each stream, which stream to add to, hash, data, log, scores.
# Redis undoes nothing when a script fails, so nothing after the XADD may: it returns the indexes that did.
APPEND = Script("""#!lua
for stream = 1, 2 do
    local last = redis.call('XREVRANGE', KEYS[stream], '+', '-', 'COUNT', 1)[1]
    local length, hash = ARGV[2 * stream - 1], ARGV[2 * stream]
    if last then
        if last[1] ~= length .. '-0' or last[2][2] ~= hash then return 0 end
    elseif length ~= '0' then
        return 0
    end
end
local stream = tonumber(ARGV[5])
redis.call('XADD', KEYS[stream], (ARGV[2 * stream - 1] + 1) .. '-0', 'hash', ARGV[6], 'data', ARGV[7])
local damaged
for index = 3, #KEYS do
    local score, reply = ARGV[index + 6]
    if score == '' then
        reply = redis.pcall('ZREM', KEYS[index], ARGV[8])
    else
        reply = redis.pcall('ZADD', KEYS[index], score, ARGV[8])
    end
    if type(reply) == 'table' then
        damaged = damaged or {}
        table.insert(damaged, KEYS[index])
    end
end
return damaged or 1
""")

# KEYS: index. ARGV: log, score.
UNINDEX = Script("""#!lua flags=allow-oom
if tonumber(redis.pcall('ZSCORE', KEYS[1], ARGV[1])) == tonumber(ARGV[2]) then
    redis.call('ZREM', KEYS[1], ARGV[1])
end
return 0
""")

# KEYS: an unused key. A write for WAIT to cover, which leaves nothing and stays off the primary's disk.
# It is sent whole each time: were it forgotten, the outcome of all that it follows would be in doubt.
FENCE = Script("""#!lua flags=allow-oom
redis.set_repl(redis.REPL_REPLICA)
redis.call('SET', KEYS[1], '')
return redis.call('DEL', KEYS[1])
""")

# KEYS: any. It writes nothing, but Redis refuses it whenever it would refuse a write.
PROBE = Script("""#!lua
local key = KEYS[1]
for _, command in ipairs({
    {'XADD', key, '*', 'a', 'b'}, {'XRANGE', key, '-', '+'}, {'XREVRANGE', key, '+', '-'}, {'XLEN', key},
    {'ZADD', key, '0', 'a'}, {'ZREM', key, 'a'}, {'ZRANGE', key, '0', '0'}, {'ZSCORE', key, 'a'},
    {'ZCARD', key}, {'ZREMRANGEBYRANK', key, '0', '0'}, {'GET', key}, {'SET', key, 'a'}, {'TIME'},
}) do
    if not redis.acl_check_cmd(unpack(command)) then
        return redis.error_reply('NOPERM this user may not run ' .. command[1])
    end
end
return 0
""")

ALL = (APPEND, UNINDEX, PROBE)
