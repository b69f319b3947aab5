sunder.define("blueprint", require("bridge/truss").blueprint(sunder.setting("bridgeBar")))
