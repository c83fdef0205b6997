-- Holds a lantern up and out, hanging under the hand. A prop asks for it with `carry = "lantern"`.
local flat_hold = require "flat_hold"

return flat_hold("down", { 0.28, 0.42, 0.12 })
