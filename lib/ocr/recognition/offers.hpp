// The labels of one step of the network, with their probabilities and their costs in the search.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "interface/lines.hpp"
#include "ocr/recognition/alphabet.hpp"

namespace gpuimg {

constexpr float kStepCost = 0.085F;  // in nats, as in Tesseract
// A character that the lists rule out gives way to one with this share of its probability, or else to
// nothing.
constexpr float kLeastSubstitute = 0.002F;

struct Offer {
  int32_t label = 0;
  float probability = 0;
  float cost = 0;
  float cost_with_blank = 0;  // where the step may as well count as blank
};

// What a step offers.
struct Offers {
  Offers(const Step &step, int32_t blank_label) {
    constexpr float kPerLogit = 1.0F / float{LOGIT_ONE};
    constexpr int32_t kNegligibleGap = 16 * LOGIT_ONE;
    const int32_t blank_logit = step.blank_and_rest >> 16;
    const int32_t top = std::max(blank_logit, std::max(step.best[0], step.best[BEST_LABELS - 1]) >> 16);
    float total = static_cast<float>(step.blank_and_rest & 0xFFFF) / float{WEIGHT_ONE};
    const auto weigh = [&](int32_t label, int32_t logit) {
      const int32_t gap = std::min(top - logit, kNegligibleGap);
      const float weight = gap == 0                ? 1
                           : gap == kNegligibleGap ? 0x1p-16F
                                                   : std::exp2(-kPerLogit * static_cast<float>(gap));
      total += weight;
      return Offer{label, weight};
    };
    blank = weigh(blank_label, blank_logit);
    for (size_t i = 0; i < BEST_LABELS; ++i) {
      labels[i] = weigh(65535 - (step.best[i] & 0xFFFF), step.best[i] >> 16);
    }
    blank.probability /= total;
    for (Offer &offer : labels) {
      offer.probability /= total;
    }
    // The last may be a masked label of any probability.
    for (size_t i = BEST_LABELS - 1; i > 0 && labels[i].probability > labels[i - 1].probability; --i) {
      std::swap(labels[i], labels[i - 1]);
    }
  }

  // Returns the probability of the likeliest that is left.
  float drop_masked(const Alphabet &alphabet) {
    for (Offer &offer : labels) {
      if (alphabet.is_masked(offer.label)) {
        blank.probability += kLeastSubstitute * std::exchange(offer.probability, -1.0F);
      }
    }
    std::stable_partition(labels.begin(), labels.end(),
                          [](const Offer &offer) { return offer.probability >= 0; });
    return std::max(blank.probability, labels[0].probability);
  }

  // Sets the costs of what is at least this likely. Returns how many labels are.
  size_t price(float least) {
    blank.cost = blank.probability < least ? 0 : kStepCost - std::log(blank.probability);
    size_t count = 0;
    for (; count < BEST_LABELS && labels[count].probability >= least; ++count) {
      labels[count].cost = kStepCost - std::log(labels[count].probability);
      labels[count].cost_with_blank = kStepCost - std::log(labels[count].probability + blank.probability);
    }
    return count;
  }

  std::array<Offer, BEST_LABELS> labels;
  Offer blank;
};

}  // namespace gpuimg
