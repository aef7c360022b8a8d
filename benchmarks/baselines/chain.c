/* Baseline: a chain of hex text on OpenSSL, on one core.
 *
 *   chain HASH STEPS        prints the hash that many links down
 *   chain HASH STEPS SALT   also computes each game as bustabit/crash-v2 does, with the HMAC's
 *                           key hashed once, and prints the games in each band of multipliers
 */
#include <math.h>
#include <openssl/sha.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = SHA256_DIGEST_LENGTH, BLOCK = SHA256_CBLOCK, BANDS = 7 };

static const double band_starts[BANDS - 1] = {1.01, 2, 10, 100, 1000, 10000};
static char hex_pairs[256][2];

static void hash_on(const SHA256_CTX *start, const void *data, size_t length, uint8_t *digest) {
    SHA256_CTX state = *start;
    SHA256_Update(&state, data, length);
    SHA256_Final(digest, &state);
}

static SHA256_CTX keyed(const char *key, uint8_t pad) {
    uint8_t block[BLOCK] = {0};
    memcpy(block, key, strnlen(key, BLOCK));
    for (int i = 0; i < BLOCK; i++) block[i] ^= pad;
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, block, BLOCK);
    return state;
}

static double multiplier(const SHA256_CTX *inner, const SHA256_CTX *outer, const uint8_t *game) {
    uint8_t digest[SIZE];
    hash_on(inner, game, SIZE, digest);
    hash_on(outer, digest, SIZE, digest);
    uint64_t front;
    memcpy(&front, digest, sizeof front);
    double x = (double)(__builtin_bswap64(front) >> 12) / 0x1p52;
    return fmax(100, floor(99 / (1 - x))) / 100;
}

int main(int argc, char **argv) {
    if (argc < 3 || strlen(argv[1]) != 2 * SIZE) return 2;
    const char *salt = argc > 3 ? argv[3] : NULL;
    uint8_t game[SIZE];
    for (int i = 0; i < SIZE; i++) sscanf(argv[1] + 2 * i, "%2hhx", &game[i]);
    for (int byte = 0; byte < 256; byte++) {
        hex_pairs[byte][0] = "0123456789abcdef"[byte >> 4];
        hex_pairs[byte][1] = "0123456789abcdef"[byte & 15];
    }
    SHA256_CTX empty, inner = keyed(salt ? salt : "", 0x36), outer = keyed(salt ? salt : "", 0x5c);
    SHA256_Init(&empty);

    long counts[BANDS] = {0};
    for (long steps = atol(argv[2]); steps > 0; steps--) {
        if (salt) {
            double result = multiplier(&inner, &outer, game);
            int band = 0;
            for (int i = 0; i < BANDS - 1; i++) band += result >= band_starts[i];
            counts[band]++;
        }
        char text[2 * SIZE];
        for (int i = 0; i < SIZE; i++) memcpy(text + 2 * i, hex_pairs[game[i]], 2);
        hash_on(&empty, text, sizeof text, game);
    }
    for (int i = 0; i < SIZE; i++) printf("%02x", game[i]);
    for (int band = 0; salt && band < BANDS; band++) printf(" %ld", counts[band]);
    puts("");
    return 0;
}
