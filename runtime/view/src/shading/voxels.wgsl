#define_import_path sunder::voxels

#import sunder::common::noise

// The heat at which a surface starts to glow, near the Draper point, and at which it is white. K above ambient.
const DULL = 480.0;
const WHITE = 2200.0;

// Mottling from -1 to 1, in the solid's own frame so that it moves with it. `span` is the size of a pixel, m.
fn mottle(point: vec3<f32>, lean: vec3<f32>, span: f32) -> f32 {
    var sum = 0.0;
    for (var scale = 0.45; scale < 12.0; scale *= 2.9) {
        let at = point * scale;
        let sides = vec3(noise(at.yz).x, noise(at.zx).y, noise(at.xy).z) - 0.5;
        sum += dot(sides, lean * lean) * saturate(1.5 - 3.0 * span * scale);
    }
    return sum / 2.0;
}

// The light of hot matter: dark red, then orange, yellow and white.
fn incandescence(heat: f32) -> vec3<f32> {
    let t = saturate((heat - DULL) / (WHITE - DULL));
    return vec3(1.0, 0.1 + 0.55 * t * t, 0.3 * pow(t, 5.0)) * (2.0 + t) * t;
}
