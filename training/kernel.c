/* The forward pass of pitchnet.bots.neural.network, for self-play. It skips every input and
 * activation that is zero, and works in 16-bit fixed point: weights have 14 bits after the point,
 * activations 11 and sums 10. Needs AVX2. */
#include <immintrin.h>
#include <stdint.h>

enum { MAX_WIDTH = 1024, OPTIONS = 64, LANES = 16, ONE = 1 << 11, LARGEST_SUM = 0x3FFF };

typedef struct {
    int count;
    int rows[MAX_WIDTH + 1];
    int16_t scales[MAX_WIDTH + 1];
} Active;

static inline void add(Active *active, int row, int scale) {
    active->rows[active->count] = row;
    active->scales[active->count++] = scale;
}

/* For one block of columns, out = the sum of the active rows of weights, each times its scale. */
static inline __attribute__((always_inline)) void sum_block(
    const int16_t *weights, int width, const Active *active, int vectors, int16_t *out) {
    __m256i sums[8] = {0};
    for (int n = 0; n < active->count; n++) {
        const __m256i *row = (const __m256i *)(weights + active->rows[n] * width);
        __m256i scale = _mm256_set1_epi16(active->scales[n]);
        for (int v = 0; v < vectors; v++)
            sums[v] = _mm256_add_epi16(sums[v], _mm256_mulhrs_epi16(row[v], scale));
    }
    for (int v = 0; v < vectors; v++) _mm256_storeu_si256((__m256i *)out + v, sums[v]);
}

static inline void find_active(const int16_t *sums, int width, Active *active) {
    const __m256i *vectors = (const __m256i *)sums, zero = _mm256_setzero_si256();
    active->count = 0;
    for (int start = 0; start < width; start += 4 * LANES) {
        uint64_t set = 0;
        for (int half = 0; half < 2; half++, vectors += 2) {
            __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(vectors[0], vectors[1]), 0xD8);
            set |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes, zero)) << 32 * half;
        }
        for (; set; set &= set - 1) {
            int row = start + __builtin_ctzll(set);
            add(active, row, 2 * (sums[row] < LARGEST_SUM ? sums[row] : LARGEST_SUM));
        }
    }
}

/* Layer n has sizes[n] inputs, then a row of biases, and sizes[n + 1] outputs: a multiple of 64,
 * but for the last, which has 64 options and 16 traits. Weights start on a 64-byte boundary. */
void best_options(int layers, const int *sizes, const int16_t **weights, int word_count,
                  int trait_count, int hands, const uint64_t *words, const uint64_t *traits,
                  const uint64_t *options, int64_t *best) {
    _Alignas(32) int16_t sums[MAX_WIDTH];
    Active active;
    for (int hand = 0; hand < hands; hand++) {
        active.count = 0;
        for (int word = 0; word < word_count; word++)
            for (uint64_t set = words[(int64_t)word * hands + hand]; set; set &= set - 1)
                add(&active, 64 * word + __builtin_ctzll(set), ONE);
        for (int layer = 0; layer < layers; layer++) {
            int width = sizes[layer + 1], start = 0;
            add(&active, sizes[layer], ONE);
            for (; start + 8 * LANES <= width; start += 8 * LANES)
                sum_block(weights[layer] + start, width, &active, 8, sums + start);
            if (layer + 1 == layers) {
                sum_block(weights[layer], width, &active, 5, sums);
            } else {
                if (start < width)
                    sum_block(weights[layer] + start, width, &active, 4, sums + start);
                find_active(sums, width, &active);
            }
        }
        int top = INT32_MIN;
        for (uint64_t set = options[hand]; set; set &= set - 1) {
            int option = __builtin_ctzll(set), value = sums[option];
            for (int trait = 0; trait < trait_count; trait++)
                value += sums[OPTIONS + trait] * (traits[(int64_t)trait * hands + hand] >> option & 1);
            if (value > top) top = value, best[hand] = option;
        }
    }
}
