#include "output/format/png_file.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum { CHANNELS = 3, INDEXED_COLOUR = 3 };

static unsigned char srgb_byte(double linear) {
    double value = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (unsigned char)lround(255 * fmin(fmax(value, 0), 1));
}

/* From dark violet through teal to yellow, along a spiral in Oklab (Ottosson, "A perceptual color
 * space for image processing"). Lightness rises in equal steps, so the scale reads in grey too. */
static void shade_colour(double level, unsigned char rgb[CHANNELS]) {
    double lightness = 0.25 + 0.68 * level, hue = (305 - 200 * level) * M_PI / 180;
    double chroma = 0.09 + 0.32 * pow(fmax(level - 0.5, 0), 2);
    double a = chroma * cos(hue), b = chroma * sin(hue);
    double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    rgb[0] = srgb_byte(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s);
    rgb[1] = srgb_byte(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s);
    rgb[2] = srgb_byte(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

static void store_big_endian(unsigned char *out, size_t value) {
    for (int i = 0; i < 4; i++)
        out[i] = (unsigned char)(value >> (24 - 8 * i));
}

static bool append_chunk(Buffer *file, const char *type, const void *data, size_t length) {
    unsigned char size[4], check[4];
    store_big_endian(size, length);
    store_big_endian(check, crc32_z(crc32_z(0, (const Bytef *)type, 4), data, length));
    return buffer_append(file, size, 4) && buffer_append(file, type, 4) &&
           buffer_append(file, data, length) && buffer_append(file, check, 4);
}

static bool append_header(Buffer *file, const Picture *picture) {
    unsigned char header[13] = {[8] = 8, [9] = INDEXED_COLOUR}, palette[PNG_SHADES][CHANNELS];
    store_big_endian(header, picture->width);
    store_big_endian(header + 4, picture->height);
    for (int shade = 0; shade < PNG_SHADES; shade++)
        shade_colour(shade / (PNG_SHADES - 1.0), palette[shade]);
    return buffer_append(file, "\x89PNG\r\n\x1a\n", 8) &&
           append_chunk(file, "IHDR", header, sizeof header) &&
           append_chunk(file, "PLTE", palette, sizeof palette);
}

static bool append_comment(Buffer *file, const char *comment) {
    Buffer text = {0};
    bool ok = buffer_printf(&text, "Comment%c%s", '\0', comment) &&
              append_chunk(file, "tEXt", text.bytes, text.length);
    buffer_free(&text);
    return ok;
}

static bool append_pixels(Buffer *file, const Picture *picture) {
    uLong length = (picture->width + 1) * picture->height, packed_length = compressBound(length);
    Buffer packed = {0};
    bool ok = buffer_reserve(&packed, packed_length) &&
              compress((Bytef *)packed.bytes, &packed_length, picture->lines, length) == Z_OK &&
              append_chunk(file, "IDAT", packed.bytes, packed_length);
    buffer_free(&packed);
    return ok;
}

bool png_file_append(Buffer *file, const Picture *picture) {
    return append_header(file, picture) && append_comment(file, picture->comment) &&
           append_pixels(file, picture) && append_chunk(file, "IEND", "", 0);
}
