// The rules for roles, rows and tables on literal values, and regions and cells through the C API.
#include "ocr/structure/role_rules.hpp"
#include "ocr/structure/tables/row_rules.hpp"
#include "ocr/structure/tables/verdict.hpp"

#include "ocr/output/output_call.hpp"

using namespace gpuimg::structure;

namespace {

template <class Measures, class Change>
Measures with(Measures measures, const Change &change) {
  change(measures);
  return measures;
}

void each_table_rule_decides_its_case(void ** /*state*/) {
  using M = TableMeasures;
  const M open{.rows = 6,
               .full_rows = 6,
               .columns = 2,
               .number_columns = 1,
               .filled = 1,
               .aligned = 1,
               .confidence = 90,
               .names = 1,
               .level = 1};
  const auto rule = [&](const auto &change) { return table_rule(with(open, change)); };
  assert_true(table_rule(open) == TableRule::aligned);
  assert_true(rule([](M &m) { m.full_rows = 2; }) == TableRule::too_small);
  assert_true(rule([](M &m) { m.confidence = 30; }) == TableRule::noise);
  assert_true(rule([](M &m) { m.scale_columns = 1; }) == TableRule::drawing);
  assert_true(rule([](M &m) { m.prose = 0.8; }) == TableRule::prose);
  assert_true(rule([](M &m) { m.markers = 1; }) == TableRule::list);
  assert_true(rule([](M &m) { m.page_numbers = 1; }) == TableRule::contents);
  assert_true(rule([](M &m) { m.references = 0.9; }) == TableRule::index);
  assert_true(rule([](M &m) { m.aligned = 0.5; }) == TableRule::scattered);
  assert_true(rule([](M &m) { m.outline = Outline::grid, m.letters = m.filled = 0.8; }) ==
              TableRule::drawing);
  assert_true(rule([](M &m) { m.outline = Outline::level_rules, m.has_caption = true, m.prose = 0.8; }) ==
              TableRule::ruled);
  const M headed = with(open, [](M &m) { m.has_headings = true; });
  assert_false(is_table(table_rule(with(headed, [](M &m) { m.filled = m.names = 0.5; }))));
  assert_false(
      is_table(table_rule(with(headed, [](M &m) { m.number_columns = 0, m.long_columns = 2, m.rows = 4; }))));
  assert_true(is_table(table_rule(with(headed, [](M &m) { m.page_numbers = m.alphabetical = 1; }))));
}

void line_starts_a_row_unless_it_goes_on_with_a_cell(void ** /*state*/) {
  using M = LineMeasures;
  const TableSpacing even{.least_step = 1.2};
  const M line{.step = 1.2,
               .has_name = true,
               .row_has_name = true,
               .row_has_values = true,
               .entries = 1,
               .stacked = 1};
  assert_true(row_rule(line, even) == RowRule::new_entries);
  assert_true(row_rule(with(line, [](M &m) { m.name_is_continued = true; }), even) == RowRule::wording);
  assert_true(row_rule(line, {.least_step = 1.2, .widest_wrap = 1.4}) == RowRule::narrow_step);
  assert_true(row_rule(line, {.has_ruled_rows = true}) == RowRule::between_rules);
  const M fresh = with(line, [](M &m) { m.fresh = 2; });
  assert_true(row_rule(fresh, {.has_ruled_rows = true}) == RowRule::new_entries);
  assert_true(row_rule(fresh, {.has_ruled_rows = true, .has_boxes = true}) == RowRule::between_rules);
  assert_true(row_rule(with(line, [](M &m) { m.numbers = 2; }), {.has_ruled_rows = true}) ==
              RowRule::new_numbers);
}

void first_row_is_a_header_only_on_evidence(void ** /*state*/) {
  using M = PassageMeasures;
  const M top{.lines = 1,
              .words = 3,
              .letters = 15,
              .confidence = 95,
              .size = 1,
              .is_wordy = true,
              .edge = Edge::top,
              .margin = 0.05,
              .clearance = 2};
  assert_int_equal(role_of(top), GPUIMG_ROLE_PARAGRAPH);
  assert_int_equal(role_of(with(top, [](M &m) { m.is_bold = true; })), GPUIMG_ROLE_HEADING);
  // Such as an address or an account's number.
  assert_int_equal(role_of(with(top, [](M &m) { m.size = 0.8; })), GPUIMG_ROLE_PARAGRAPH);
  const M repeated = with(top, [](M &m) { m.is_repeated = true; });
  assert_int_equal(role_of(repeated), GPUIMG_ROLE_HEADER);
  assert_int_equal(role_of(with(repeated, [](M &m) { m.size = 2; })), GPUIMG_ROLE_HEADING);
  assert_int_equal(role_of(with(repeated, [](M &m) { m.names_figure = true; })), GPUIMG_ROLE_CAPTION);
}

void broken_words_are_joined(void ** /*state*/) {
  const std::vector<std::array<const char *, 3>> cases = {
      {"a har-", "bour", "a harbour"},
      {"Über-", "änderung", "Überänderung"},
      {"100-", "200", "100-200"},
      {"state-of-the-", "art", "state-of-the-art"},
      {"pre-", "and post-war", "pre- and post-war"},
      {"at https://", "www.a.org", "at https://www.a.org"},
      {"www.a.org/im-", "port", "www.a.org/im-port"},
      {"see www.a.org.", "Then", "see www.a.org. Then"},
      {"a -", "b", "a - b"},
      {"中", "文", "中文"},
      {"", "a", "a"}};
  for (const auto &[first, second, both] : cases) {
    std::string text = first;
    append_line(text, second);
    assert_string_equal(text.c_str(), both);
  }
}

void regions_and_cells_are_numbered_through_the_document(void ** /*state*/) {
  testing::OutputCall call;
  testing::expect_ok(call.on_files({TABLE_PAGE, TABLE_PAGE}), call.report);
  const gpuimg_document *document = call.document.get();
  assert_int_equal(gpuimg_document_region_count(document), 4);
  const gpuimg_element word =
      call.element(GPUIMG_LEVEL_WORD, gpuimg_document_count(document, GPUIMG_LEVEL_WORD) - 1);
  assert_true(word.region == 3 && word.role == GPUIMG_ROLE_TABLE && word.cell == 23);
  assert_string_equal(word.language, "eng");
  gpuimg_region region;
  gpuimg_cell cell;
  assert_int_equal(gpuimg_document_region(document, word.region, &region, sizeof region), GPUIMG_OK);
  assert_true(region.parent == 1 && region.first_cell == 12 && region.row_count == 4 &&
              region.column_count == 3);
  assert_int_equal(gpuimg_document_cell(document, word.cell, &cell, sizeof cell), GPUIMG_OK);
  assert_true(cell.region == 3 && cell.row == 3 && cell.column == 2 && cell.left < word.left);
  assert_string_equal(cell.text, word.text);
  assert_int_equal(call.element(GPUIMG_LEVEL_BLOCK, 0).role, GPUIMG_ROLE_HEADING);
  assert_int_equal(call.element(GPUIMG_LEVEL_PAGE, 1).region, -1);

  assert_int_equal(gpuimg_document_region(document, 4, &region, sizeof region), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_document_cell(document, 24, &cell, sizeof cell), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_document_cell(nullptr, 0, &cell, sizeof cell), GPUIMG_ERROR_ARGUMENT);
  const char *text = nullptr;
  testing::expect_error(gpuimg_document_format_page(document, -1, GPUIMG_OUTPUT_JSON, &text, call.report),
                        call.report, GPUIMG_ERROR_ARGUMENT, "pages are 0 to 1");
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(each_table_rule_decides_its_case),
      cmocka_unit_test(line_starts_a_row_unless_it_goes_on_with_a_cell),
      cmocka_unit_test(first_row_is_a_header_only_on_evidence),
      cmocka_unit_test(broken_words_are_joined),
      cmocka_unit_test(regions_and_cells_are_numbered_through_the_document),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
