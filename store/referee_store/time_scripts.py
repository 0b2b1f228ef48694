"""The Lua behind `times`. These keys can all be done without, so one that is damaged is made anew."""

from referee_store.scripts import Script

# KEYS: clock, which holds the offset and when it was last confirmed. It stays off the disk.
# ARGV: nothing, to read it; or a new offset, the one that it replaces, and Redis's time when that was read.
CLOCK = Script("""#!lua flags=allow-oom
redis.set_repl(redis.REPL_NONE)
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function is_recent(at) return at ~= nil and now >= tonumber(at) and now - at <= 1000 end
local function confirm(offset) redis.call('SET', KEYS[1], string.format('%s %.0f', offset, now)) end
local held, offset, at = redis.pcall('GET', KEYS[1])
if type(held) == 'string' and #held < 32 then offset, at = string.match(held, '^(-?%d+) (%d+)$') end
if ARGV[1] then
    if (offset or '') ~= ARGV[2] or not is_recent(ARGV[3]) then return 0 end
    confirm(ARGV[1])
    return 1
end
if is_recent(at) then confirm(offset) end
return {now, offset or '', is_recent(at) and 1 or 0}
""")

# KEYS: deadlines, last pulse, silences, leads. ARGV: now, the longest usual silence, the last one known.
# With no deadline nothing is written, so an idle referee leaves the disk alone.
# A pulse begins with a 0, which tells it from those of releases up to 1.4, and which they can read.
PULSE = Script("""#!lua
local now, damaged = tonumber(ARGV[1]), {}
local function is_time(text) return #text < 17 and string.match(text, '^%d+$') end
local function discard(key)
    redis.call('DEL', key)
    table.insert(damaged, key)
end
local last = redis.pcall('GET', KEYS[2]) or '0'
if type(last) ~= 'string' or not is_time(last) then
    discard(KEYS[2])
    last = '0'
end
local deadlines = redis.pcall('ZCARD', KEYS[1])
local has_index = type(deadlines) == 'number'
if not has_index then table.insert(damaged, KEYS[1]) end
for key = 3, 4 do
    if type(redis.pcall('ZCARD', KEYS[key])) ~= 'number' then discard(KEYS[key]) end
end
local silence = deadlines == 0 and 0 or now - last
local due = has_index and redis.call('ZRANGE', KEYS[1], '-inf', ARGV[1], 'BYSCORE', 'LIMIT', 0, 100) or {}
if silence > tonumber(ARGV[2]) then
    redis.call('ZADD', KEYS[3], ARGV[1], last .. ' ' .. ARGV[1])
    redis.call('ZREMRANGEBYRANK', KEYS[3], 0, -1001)
end
if silence > 0 then redis.call('SET', KEYS[2], '0' .. ARGV[1]) end

local held, leads, shortened = redis.call('ZRANGE', KEYS[4], 0, -1, 'WITHSCORES'), {}, {}
for at = 1, #held, 2 do
    local log, lead = held[at], tonumber(held[at + 1])
    local deadline = has_index and redis.call('ZSCORE', KEYS[1], log)
    if lead > 2 ^ 48 then
        discard(KEYS[4])
        leads = {}
        break
    end
    if silence > tonumber(ARGV[2]) then
        lead = lead - silence
        if lead > 0 then redis.call('ZADD', KEYS[4], lead, log) else redis.call('ZREM', KEYS[4], log) end
        if deadline then table.insert(shortened, log) end
    end
    if lead > 0 then
        table.insert(leads, log)
        table.insert(leads, lead)
        if deadline and deadline - lead <= now then table.insert(due, log) end
    end
end

local silences = {}
if deadlines ~= 0 then
    for _, span in ipairs(redis.call('ZRANGE', KEYS[3], '(' .. ARGV[3], '+inf', 'BYSCORE')) do
        local from, to = string.match(span, '^(%d+) (%d+)$')
        if from and is_time(from) and is_time(to) then
            table.insert(silences, span)
        else
            redis.call('ZREM', KEYS[3], span)
            table.insert(damaged, KEYS[3])
        end
    end
end
return {last, due, silences, leads, shortened, damaged}
""")

# KEYS: as for PULSE, which has just checked them. ARGV: now.
SET_BACK = Script("""#!lua
for _, span in ipairs(redis.call('ZRANGE', KEYS[3], '(' .. ARGV[1], '+inf', 'BYSCORE')) do
    redis.call('ZREM', KEYS[3], span)
    local from = string.match(span, '^%d+')
    if from and tonumber(from) < tonumber(ARGV[1]) then
        redis.call('ZADD', KEYS[3], ARGV[1], from .. ' ' .. ARGV[1])
    end
end
redis.call('SET', KEYS[2], '0' .. ARGV[1])
local logs = redis.pcall('ZRANGE', KEYS[1], 0, -1)
return logs.err and {} or logs
""")

# KEYS: leads. ARGV: log, its least lead.
LEAD = Script("""#!lua
redis.call('ZADD', KEYS[1], 'GT', ARGV[2], ARGV[1])
return tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1]))
""")

ALL = (CLOCK, PULSE, SET_BACK, LEAD)
