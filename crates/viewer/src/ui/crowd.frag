// Cuts an agent's shape out of its square, with smooth edges.

flat in vec2 middle;
flat in vec2 ahead;
flat in vec4 colour;
flat in float size;
flat in float halo;
flat in int shape;

uniform vec4 background, selected;

out vec4 pixel;

const int DUST = 0, ARROW = 1;

// How far a point is outside a notched arrow of this half-length. One that points at the eye is short.
float outside_arrow(vec2 point, float half_length) {
    float reach = length(ahead);
    vec2 along = reach > 1e-4 ? ahead / reach : vec2(1.0, 0.0);
    vec2 at = vec2(dot(point, along), abs(point.x * along.y - point.y * along.x));
    float tip = half_length * max(reach, 0.5), wing = 0.6 * half_length;
    float side = dot(at - vec2(tip, 0.0), normalize(vec2(wing, 1.8 * tip)));
    float notch = dot(at + vec2(0.4 * tip, 0.0), normalize(vec2(-wing, -0.4 * tip)));
    return max(side, notch);
}

float covered(float outside) {
    return clamp(0.5 - outside, 0.0, 1.0);
}

void main() {
    vec2 at = gl_FragCoord.xy - middle;
    vec3 paint = colour.rgb;
    float opacity;
    if (shape == DUST) {
        opacity = colour.a * max(1.0 - length(at) / size, 0.0);
        paint = halo > 0.0 ? mix(paint, selected.rgb, 0.8) : paint;
    } else {
        float outside = shape == ARROW ? outside_arrow(at, size) : length(at) - size;
        if (shape != ARROW && size > 3.0) {
            paint = mix(paint, background.rgb, 0.7 * covered(outside_arrow(at, 0.65 * size)));
        }
        if (halo > 0.0) {
            paint = mix(selected.rgb, paint, covered(outside + 0.5 * halo));
        }
        opacity = covered(outside - 0.5 * halo);
    }
    // What is all but clear must not write its depth.
    if (opacity < (shape == DUST ? 0.004 : 0.12)) {
        discard;
    }
    pixel = vec4(paint, 1.0) * opacity;
}
