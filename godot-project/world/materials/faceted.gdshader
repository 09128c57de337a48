// Lights each triangle flat, which gives primitive meshes the low-poly look.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 color : source_color;
uniform vec3 band_color : source_color;
// The height of the layers of `band_color`, in metres.
uniform float band_height = 10.0;

varying float height;

void vertex() {
	height = (MODEL_MATRIX * vec4(VERTEX, 1.0)).y;
}

void fragment() {
	vec3 flat_normal = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = faceforward(flat_normal, VERTEX, flat_normal);
	ALBEDO = mix(color, band_color, step(0.7, fract(height / band_height)));
}
