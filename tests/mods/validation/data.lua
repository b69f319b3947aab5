for i, tube in ipairs(require("tubes")) do
	sunder.define("material", {
		id = "tubeSteel" .. i, density = 7850, modulus = 205e9, yieldStrength = tube[4] * 1e6, tensile = tube[5] * 1e6,
	})
end
