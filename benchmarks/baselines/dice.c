/* Dice rolls on one core, with OpenSSL and the key's two HMAC blocks hashed once.
 * Usage: dice 256|512 SERVER_SEED CLIENT_SEED ROUNDS. Prints the sum of the rolls, in hundredths.
 *
 * The low-level calls are deprecated, but copying their state is far quicker than any EVP call.
 */
#include <openssl/sha.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t counts[10001];

/* Add one to the decimal nonce that starts at `digits`, and give the message's new end. */
static char *next_nonce(char *digits, char *end) {
  for (char *digit = end - 3; digit >= digits; digit--) {
    if (*digit != '9') {
      ++*digit;
      return end;
    }
    *digit = '0';
  }
  *digits = '1';
  memcpy(end - 2, "0:0", 3);
  return end + 1;
}

#define ROLL(BITS)                                                                     \
  static void roll##BITS(const char *key, const char *client, uint64_t rounds) {       \
    unsigned char pad[BITS / 4] = {0}, digest[BITS / 8];                               \
    SHA##BITS##_CTX inner, outer, state;                                               \
    char message[256];                                                                 \
    char *digits = message + sprintf(message, "%s:", client);                          \
    char *end = digits + sprintf(digits, "0:0");                                       \
    memcpy(pad, key, strlen(key));                                                     \
    for (size_t i = 0; i < sizeof pad; i++) pad[i] ^= 0x36;                            \
    SHA##BITS##_Init(&inner);                                                          \
    SHA##BITS##_Update(&inner, pad, sizeof pad);                                       \
    for (size_t i = 0; i < sizeof pad; i++) pad[i] ^= 0x36 ^ 0x5c;                     \
    SHA##BITS##_Init(&outer);                                                          \
    SHA##BITS##_Update(&outer, pad, sizeof pad);                                       \
    for (; rounds; rounds--, end = next_nonce(digits, end)) {                          \
      state = inner;                                                                   \
      SHA##BITS##_Update(&state, message, end - message);                              \
      SHA##BITS##_Final(digest, &state);                                               \
      state = outer;                                                                   \
      SHA##BITS##_Update(&state, digest, sizeof digest);                               \
      SHA##BITS##_Final(digest, &state);                                               \
      uint64_t word = (uint64_t)digest[0] << 24 | digest[1] << 16 | digest[2] << 8 | digest[3]; \
      counts[word * 10001 >> 32]++;                                                    \
    }                                                                                  \
  }

ROLL(256)
ROLL(512)

int main(int argc, char **argv) {
  if (argc != 5 || strlen(argv[2]) > 64 || strlen(argv[3]) > 200) {
    fputs("usage: dice 256|512 SERVER_SEED CLIENT_SEED ROUNDS\n", stderr);
    return 2;
  }
  (atoi(argv[1]) == 256 ? roll256 : roll512)(argv[2], argv[3], strtoull(argv[4], NULL, 10));
  unsigned long long sum = 0;
  for (int roll = 0; roll <= 10000; roll++) sum += roll * counts[roll];
  printf("%llu\n", sum);
  return 0;
}
