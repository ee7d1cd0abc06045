// Places one agent, and chooses its shape and size.

in vec3 position;
in float radius;
in vec3 direction;
in vec4 look;

uniform mat3 turn;
uniform vec4 centre, viewport, background;
uniform float scale, perspective, pixels_per_point, room, depth;
uniform bool sprites;

// Lengths are in pixels.
flat out vec2 middle;
flat out vec2 ahead;
flat out vec4 colour;
flat out float size;
flat out float halo;
flat out int shape;

const int DUST = 0, ARROW = 1, DISC = 2;
const int RARE = 1, SELECTED = 2, ASLEEP = 4;

// Below this half-length an arrow is only a blur, and the crowd is drawn as dust.
const float SMALLEST = 2.0;


void main() {
    vec3 seen = turn * (position - centre.xyz);
    float distance = 1.0 + seen.z * scale * perspective;
    float pixels = scale * pixels_per_point / distance;
    float farness = perspective > 0.0 ? clamp(0.5 + 0.6 * seen.z / depth, 0.0, 1.0) : 0.0;
    int flags = int(look.a * 255.0 + 0.5);
    bool rare = (flags & RARE) != 0;

    middle = 0.5 * viewport.zw + seen.xy * pixels;
    ahead = (turn * direction).xy;
    vec3 own = (flags & ASLEEP) != 0 ? mix(look.rgb, vec3(0.25, 0.27, 0.33), 0.85) : look.rgb;
    colour = vec4(mix(own, background.rgb, 0.7 * farness * farness), 1.0);

    // An agent without a body is drawn in proportion to the room that each has.
    float usual = min(0.4 * room * pixels, 13.0 * pixels_per_point);
    shape = radius > 0.0 ? DISC : ARROW;
    size = radius > 0.0 ? max(radius * pixels, min(usual, 1.1)) : usual;
    if (rare && radius == 0.0) {
        size = clamp(2.5 * usual, 7.0 * pixels_per_point, 14.0 * pixels_per_point);
    }
    if (size < (shape == DISC ? 1.0 : SMALLEST) && !rare) {
        // Faint specks add up: brightness shows their density, and colour their mean direction.
        float speck = clamp(1.0 + size, 1.25, 2.0);
        colour.a = clamp(4.5 * size * size / (speck * speck), 0.04, 1.0);
        shape = DUST;
        size = speck;
    }
    halo = (flags & SELECTED) != 0 ? clamp(0.2 * size, 0.8, 2.5) : 0.0;

    float extent = shape == DUST ? size : size + halo + 1.0;
    vec2 corner = sprites ? vec2(0.0) : vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    // Dust hides nothing, and the rare are hidden by nothing.
    float order = rare ? -0.999 : shape == DUST ? 0.999 : 0.99 * (distance - 1.0) / (distance + 1.0);
    gl_Position = vec4((middle + corner * extent) / viewport.zw * 2.0 - 1.0, distance < 0.05 ? 2.0 : order, 1.0);
    gl_PointSize = 2.0 * extent;
    middle += viewport.xy;
}
