#include "ocr/pdf/pdf_pages.hpp"

#include "core/utf8.hpp"
#include "io/bilevel.hpp"
#include "io/pdf/reader.hpp"
#include "ocr/pdf/page_artwork.hpp"
#include "ocr/pdf/page_words.hpp"

namespace gpuimg {
namespace {

// For a page without a picture: the engine needs some pixels.
Image blank() {
  constexpr int64_t kSide = 16;
  return to_image(Bitmap::white(kSide, kSide));
}

// Nothing for a page that is damaged or past a limit. It fails when it is loaded.
std::optional<PdfPage> page_if_sound(const std::function<PdfPage()> &examine) {
  try {
    return examine();
  } catch (...) {
    if (const gpuimg_status status = current_failure().status;
        status != GPUIMG_ERROR_FORMAT && status != GPUIMG_ERROR_LIMIT) {
      throw;
    }
    return std::nullopt;
  }
}

// A picture may show the very text that is printed on it. Other words under a stamp stay.
void drop_doubles(TextElement &recognised, const TextElement &own) {
  if (recognised.children.empty() || own.children.empty()) {
    return;
  }
  std::vector<const TextElement *> own_words;
  for_each_word(own, [&](const TextElement &word) { own_words.push_back(&word); });
  keep_words(recognised, [&](const TextElement &word) {
    return std::none_of(own_words.begin(), own_words.end(), [&](const TextElement *other) {
      const Box shared = overlap(word.box, other->box);
      const bool lies_within = 2 * shared.width * shared.height > word.box.width * word.box.height;
      const bool is_as_large = 10 * shared.width > 8 * std::max(word.box.width, other->box.width) &&
                               other->box.height < 3 * word.box.height;
      return lies_within && (word.text == other->text || is_as_large);
    });
  });
}

// Drops the words that can be found already: the invisible glyphs on them have most of their letters.
void drop_searchable(TextElement &recognised, const std::vector<PdfGlyph> &glyphs, const Affine &to_pixels) {
  std::multimap<int64_t, std::pair<int64_t, const PdfGlyph *>> by_row;  // with the column of each middle
  for (const PdfGlyph &glyph : glyphs) {
    const Box box = pixel_box(mapped(to_pixels, glyph.box()));
    by_row.emplace(box.top + box.height / 2, std::pair(box.left + box.width / 2, &glyph));
  }
  keep_words(recognised, [&](const TextElement &word) {
    const Box &box = word.box;
    const int64_t margin = std::min(box.width, box.height) / 2;
    std::u32string missing = decode_utf8(word.text);
    const size_t count = missing.size();
    const auto end = by_row.upper_bound(box.top + box.height + margin);
    for (auto each = by_row.lower_bound(box.top - margin); each != end; ++each) {
      const int64_t column = each->second.first;
      const auto same = std::find_if(missing.begin(), missing.end(), [&](char32_t character) {
        return each->second.second->may_be(character);
      });
      if (column >= box.left - margin && column <= box.left + box.width + margin && same != missing.end()) {
        missing.erase(same);
      }
    }
    return 4 * missing.size() > count;
  });
}

// The marks of a plot or a photo can read as a few letters. The shorter a line is, the surer it must be.
bool is_surely_text(const TextElement &line) {
  constexpr std::array<double, 6> kLeastConfidence = {HUGE_VAL, 95, 90, 80, 70, 50};  // by letters and digits
  return line.confidence >= kLeastConfidence.at(std::min<size_t>(count_letters_and_digits(line.text),
                                                                 kLeastConfidence.size() - 1));
}

// The smaller part goes into the larger: a stamp into its scan, a picture into the text around it.
TextElement join_texts(TextElement own, TextElement recognised) {
  const bool is_mostly_scan = count_words(recognised) > count_words(own);
  if (is_mostly_scan) {
    fill_in_lines(recognised, own);
  }
  compose_blocks(own, true);
  compose_blocks(recognised, false);
  if (is_mostly_scan) {
    std::swap(own, recognised);
  }
  insert_blocks(own, std::move(recognised));
  return own;
}

}  // namespace

template <class Load>
auto PdfPages::with_loader(int64_t number, const Load &load) const {
  const FileSource::Place place = files_.locate(number);
  const std::shared_ptr<PdfFile> pdf = open_pdf(files_, number);
  std::unique_lock lock(mutex_);
  std::shared_ptr<PageLoader::Programs> &known = programs_[place.file];
  known = known ? known : std::make_shared<PageLoader::Programs>(settings_.threads, settings_.use);
  const std::shared_ptr<PageLoader::Programs> programs = known;
  lock.unlock();
  const auto is_wanted = [&](int64_t page) {
    if (!std::binary_search(settings_.pages.begin(), settings_.pages.end(), number - place.page + page)) {
      return false;
    }
    const std::optional<PdfPage> found = page_if_sound([&] { return pdf->page(page); });
    return found && !(found->has_ocr_layer && settings_.skips_ocr_layers);
  };
  return naming(describe(number), [&] {
    const InputFile file = files_.open(number);
    PageLoader loader(*pdf, file, *programs, place.page, is_wanted);
    auto picture = load(loader);
    lock.lock();
    loaded_[number] = loader.take();
    return picture;
  });
}

Image PdfPages::load(int64_t page, bool grey) const {
  std::optional<Image> picture = with_loader(page, [&](PageLoader &loader) { return loader.load(grey); });
  return picture ? std::move(*picture) : blank();
}

Image PdfPages::read(int64_t page) const {
  return is_pdf_page(files_, page) ? load(page, false) : files_.read_fewest_channels(page);
}

std::optional<Bitmap> PdfPages::read_bitmap(int64_t page) const {
  return is_pdf_page(files_, page) ? with_loader(page, std::mem_fn(&PageLoader::load_bitmap))
                                   : files_.read_bitmap(page);
}

double PdfPages::pages_of_pictures() const {
  constexpr double kLeastShare = 1e-3;
  double pages = 0;
  auto left = static_cast<double>(settings_.pages.size());
  try {
    for (const int64_t page : settings_.pages) {
      if (!is_pdf_page(files_, page)) {
        break;
      }
      const PdfPage found = describe_pdf_page(files_, page);
      const bool is_read = !found.pictures.empty() && !(found.has_ocr_layer && settings_.skips_ocr_layers);
      if (is_read && !found.has_text) {
        break;
      }
      pages += is_read ? std::max(kLeastShare, around(found.pictures).area() / found.box.area()) : 0;
      --left;
    }
  } catch (...) {
    return pages + left;  // the engine's pipeline will tell of it
  }
  return pages + left;
}

bool PdfPages::load_without_engine(int64_t page) const {
  try {
    return !with_loader(page, [](PageLoader &loader) { return loader.load(true); });
  } catch (...) {
    if (current_failure().status == GPUIMG_ERROR_CANCELLED) {
      throw;
    }
    return false;
  }
}

// In the page's pixels.
TextElement PdfPages::text_of_pictures(const LoadedPage &loaded, const TextElement &recognised) {
  TextElement text;
  if (loaded.from_picture) {
    text = recognised;
    map_text(text, *loaded.from_picture);
    keep_words(text, [&](const TextElement &word) {
      return std::any_of(loaded.legible.begin(), loaded.legible.end(),
                         [&](const Box &box) { return overlap(word.box, box).width > 0; });
    });
  }
  for (const auto &[key, earlier] : recent_pictures_) {
    if (loaded.repeats_pictures && key == loaded.pictures_key) {
      text = earlier;
    }
  }
  recent_pictures_.emplace_back(loaded.pictures_key, loaded.pictures_key != 0 ? text : TextElement());
  if (std::ssize(recent_pictures_) > kRememberedPages) {
    recent_pictures_.pop_front();
  }
  return text;
}

std::optional<PdfPages::Completed> PdfPages::complete(const PageOrigin &origin,
                                                      const TextElement &recognised) {
  std::unique_lock lock(mutex_);
  programs_.erase(programs_.begin(), programs_.lower_bound(files_.locate(origin.number).file));
  auto node = loaded_.extract(origin.number);
  lock.unlock();
  if (node.empty() || !origin.error.empty()) {
    return std::nullopt;
  }
  LoadedPage &loaded = node.mapped();
  Completed completed{.origin = origin, .recognised = text_of_pictures(loaded, recognised)};
  completed.origin.x_dpi = settings_.dpi > 0 ? settings_.dpi : loaded.raster.x_dpi;
  completed.origin.y_dpi = settings_.dpi > 0 ? settings_.dpi : loaded.raster.y_dpi;
  for (Box &box : completed.origin.unread.boxes) {
    box = mapped(loaded.from_picture.value_or(Affine()), box);
  }
  if (count_words(completed.recognised) <= count_words(loaded.own_text)) {
    keep_lines(completed.recognised, is_surely_text);
  }
  drop_doubles(completed.recognised, loaded.own_text);
  completed.text = join_texts(std::move(loaded.own_text), completed.recognised);
  if (settings_.keeps_invisible_text && !loaded.invisible_glyphs.empty()) {
    drop_searchable(completed.recognised, loaded.invisible_glyphs, inverse(loaded.raster.to_paper));
  }
  finish_page(completed.text, {0, 0, loaded.raster.width, loaded.raster.height});
  completed.text.text += loaded.plain_text;
  if (settings_.needs_artwork) {
    completed.origin.artwork = page_artwork(loaded, origin.artwork.get());
  }
  if (!loaded.damage.empty() && damaged_pages_++ == 0) {
    first_damage_ = join(describe(origin.number), ": ", loaded.damage);
  }
  return completed;
}

void PdfPages::tell(Report &report) const {
  if (damaged_pages_ > 0) {
    report.warnings.push_back(
        join(first_damage_, "; it was read as viewers draw it",
             damaged_pages_ > 1 ? join(", and so were ", damaged_pages_ - 1, " more damaged pages") : ""));
  }
}

}  // namespace gpuimg
