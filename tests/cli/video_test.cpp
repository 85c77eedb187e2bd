#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include "cli/edges.hpp"

namespace testing {
namespace {

constexpr int kWidth = 21;
constexpr int kHeight = 11;
constexpr int kManyFrames = 450;  // the command holds at most 192
const std::string kFlags = " --low 300 --high 700";

std::string header_of(const Page &frame, const std::string &tags) {
  return "YUV4MPEG2 W" + std::to_string(frame.width) + " H" + std::to_string(frame.height) + tags + "\n";
}

std::string y4m(const std::vector<Page> &frames, const std::string &tags = " Cmono", size_t other_bytes = 0) {
  std::string video = header_of(frames[0], tags);
  for (const Page &frame : frames) {
    video.append("FRAME\n").append(frame.bytes.begin(), frame.bytes.end()).append(other_bytes, '\n');
  }
  return video;
}

std::string edge_video(std::vector<Page> frames, const gpuimg_canny_options &options = thresholds(300, 700),
                       const std::string &tags = "") {
  for (Page &frame : frames) {
    frame = library_edges(frame, options);
  }
  return y4m(frames, tags + " Cmono XCOLORRANGE=FULL");
}

std::vector<Page> clip(int count) {
  return random_frames(count, GPUIMG_U8, kWidth, kHeight);
}

// More than any pipe holds.
std::string large_video() {
  return y4m(std::vector<Page>(16, random_page(GPUIMG_U8, 512, 512)));
}

// The test's end of a named pipe or a terminal.
class End {
 public:
  explicit End(int descriptor) : descriptor_(descriptor) { assert_true(descriptor >= 0); }
  End(const std::string &path, int mode) : End(open(path.c_str(), mode | O_CLOEXEC)) {}
  End(const End &) = delete;
  End &operator=(const End &) = delete;
  ~End() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }
  void send(const std::string &bytes) const {
    assert_int_equal(write(descriptor_, bytes.data(), bytes.size()), bytes.size());
  }

  void expect(const std::string &wanted) const {
    constexpr int kPatienceMs = 60'000;
    std::string bytes = wanted;
    for (size_t done = 0; done < bytes.size();) {
      pollfd ready{descriptor_, POLLIN, 0};
      assert_int_equal(poll(&ready, 1, kPatienceMs), 1);
      const ssize_t count = read(descriptor_, &bytes[done], bytes.size() - done);
      assert_true(count > 0);
      done += static_cast<size_t>(count);
    }
    assert_true(bytes == wanted);
  }

 private:
  int descriptor_;
};

std::string make_pipe(const Shell &shell, const char *name) {
  assert_int_equal(mkfifo((shell / name).c_str(), 0600), 0);
  return shell / name;
}

void expect_failure(const Outcome &outcome, const char *message) {
  expect_contains(outcome.err, message);
  assert_int_equal(outcome.status, 1);
}

void the_luma_of_every_colour_space_is_read(void **) {
  const Shell shell;
  constexpr size_t kFull = size_t{kWidth} * kHeight;
  constexpr size_t k420 = size_t{2} * 11 * 6;
  constexpr size_t k422 = size_t{2} * 11 * kHeight;
  using Cases = std::vector<std::pair<std::string, size_t>>;  // tags, and samples after the luma
  const Cases shallow = {{"", k420},           {" C420", k420},      {" C420jpeg", k420},
                         {" C420mpeg2", k420}, {" C420paldv", k420}, {" C411", 2 * 6 * kHeight},
                         {" C422", k422},      {" C444", 2 * kFull}, {" C444alpha XYSCSS=444", 3 * kFull},
                         {" Cmono", 0},        {" XYSCSS=422", k422}};
  const Cases deep = {{" C420p9", k420}, {" C422p10", k422}, {" C444p16", 2 * kFull}, {" Cmono12", 0}};
  for (const auto &[tags, others] : shallow) {
    write_file(shell / "a", y4m(clip(2), tags, others));
    assert_true(shell.run("canny - - <a" + kFlags).out == edge_video(clip(2)));
  }
  const std::vector<Page> frames = random_frames(2, GPUIMG_U16, kWidth, kHeight);
  for (const auto &[tags, others] : deep) {
    write_file(shell / "a", y4m(frames, tags, 2 * others));
    assert_true(shell.run("canny a - --low 8e4 --high 18e4").out ==
                edge_video(frames, thresholds(8e4, 18e4)));
  }
}

void rate_interlacing_and_aspect_are_kept(void **) {
  const Shell shell;
  const std::string kept = " F30000:1001 Im A128:117";
  std::string video = y4m(clip(2), kept + " Cmono XCOLORRANGE=LIMITED Znew");
  std::string wanted = edge_video(clip(2), thresholds(300, 700), kept);
  write_file(shell / "a.y4m", video.insert(video.find("FRAME") + 5, " Xnote Itii"));
  shell.run("canny a.y4m a.y4m" + kFlags, 0, "2 frames on ");
  assert_true(read_file(shell / "a.y4m") == wanted.insert(wanted.find("FRAME") + 5, " Itii"));

  write_file(shell / "a.y4m", "YUV4MPEG2 W4 H2 F25:1\n");
  assert_true(shell.run("canny a.y4m -", 0, "done in").out ==
              "YUV4MPEG2 W4 H2 F25:1 Cmono XCOLORRANGE=FULL\n");
}

void a_long_video_stays_in_order_on_every_device(void **) {
  const Shell shell;
  const std::vector<Page> frames = clip(kManyFrames);
  const std::string wanted = edge_video(frames);
  write_file(shell / "a.bin", y4m(frames));
  const nlohmann::json list = nlohmann::json::parse(shell.run("devices --json").out);
  for (const nlohmann::json &device : list["devices"]) {
    shell.run("canny a.bin b.Y4M --report r.json --device " + device["id"].dump() + kFlags, 0, "450 frames");
    assert_true(read_file(shell / "b.Y4M") == wanted);
    const nlohmann::json report = shell.json("r.json");
    assert_true(report["status"] == 0 && report["frames"] == frames.size() &&
                report["device"] == device["id"]);
    assert_true(report["compute_ms"] > 0 && report["low"] == 300);
  }
}

void mask_points_and_chosen_thresholds_work_on_video(void **) {
  const Shell shell;
  const std::vector<Page> frames = clip(70);
  const Page mask = random_mask(kWidth, kHeight);
  write_file(shell / "a.y4m", y4m(frames));
  write_pages(shell / "m.png", {mask});
  const gpuimg_image view = mask.image();
  gpuimg_canny_options options = thresholds(0.5, 0.8);
  options.quantiles = 1;
  options.mask = &view;
  const Outcome outcome =
      shell.run("canny a.y4m - --low 0.5 --high 0.8 --quantiles --mask m.png --points p.csv", 0,
                "chose thresholds for each frame, for the first --low ");
  assert_true(outcome.out == edge_video(frames, options));
  assert_true(parse_points(read_file(shell / "p.csv")) == library_points(frames, options));
}

void videos_and_images_share_a_folder(void **) {
  const Shell shell;
  write_file(shell / "a.y4m", y4m(clip(2)));
  write_file(shell / "b", y4m(clip(3)));
  write_pages(shell / "c.png", clip(1));
  shell.run("canny a.y4m b c.png --out-dir d --report r.json" + kFlags, 0, "3 files");
  assert_true(read_file(shell / "d/a.y4m") == edge_video(clip(2)) && shell.has("d/c.png"));
  assert_true(read_file(shell / "d/b.y4m") == edge_video(clip(3)));
  const nlohmann::json files = shell.json("r.json")["files"];
  assert_true(files[0]["frames"] == 2 && files[1]["frames"] == 3 && !files[2].contains("frames"));
}

void a_live_source_gets_each_frame_back_before_it_sends_the_next(void **) {
  const Shell shell;
  const std::string in = make_pipe(shell, "in");
  const std::string out = make_pipe(shell, "out");
  const pid_t child = shell.start("canny in out" + kFlags);
  {
    const End source(in, O_WRONLY);
    const End sink(out, O_RDONLY);
    size_t sent = 0;
    size_t received = 0;
    std::vector<Page> frames;
    for (const Page &frame : clip(3)) {
      frames.push_back(frame);
      source.send(y4m(frames).substr(std::exchange(sent, y4m(frames).size())));
      const std::string wanted = edge_video(frames);
      sink.expect(wanted.substr(std::exchange(received, wanted.size())));
    }
  }
  assert_int_equal(shell.wait_for(child).status, 0);
}

void a_bad_frame_ends_a_pipe_after_the_whole_ones_and_leaves_no_file(void **) {
  const Shell shell;
  const std::vector<Page> frames = clip(70);
  const size_t luma = frames[0].bytes.size();
  write_file(shell / "b.y4m", "old");
  const std::vector<std::pair<std::string, std::string>> endings = {
      {"FRA", "the video ends inside"},
      {"FRAME\n" + std::string(luma - 1, 'y'), "the video ends inside"},
      {"FRAME\n" + std::string(3 * luma - 1, 'y'), "the video ends inside"},
      {"FRAMES\n" + std::string(3 * luma, 'y'), "there is no FRAME line"}};
  for (const auto &[ending, message] : endings) {
    write_file(shell / "a", y4m(frames, " C444", 2 * luma) + ending);
    assert_true(shell.run("canny - - <a" + kFlags, 1, "standard input, frame 71: " + message).out ==
                edge_video(frames));
  }
  shell.run("canny a b.y4m --points p.csv --report r.json", 1, "a, frame 71");
  assert_true(shell.json("r.json")["status"] == GPUIMG_ERROR_FORMAT && shell.json("r.json")["frames"] == 70);
  assert_true(read_file(shell / "b.y4m") == "old" && shell.count() == 3);
}

void bad_headers_are_refused(void **) {
  const Shell shell;
  const std::vector<std::pair<std::string, const char *>> cases = {
      {"", "is empty"},
      {"RIFF....AVI \n", "is not Y4M"},
      {"YUV4MPEG2 W4 H4", "does not end"},
      {"YUV4MPEG2 W4 H4 X" + std::string(5000, 'x') + "\n", "does not end"},
      {"YUV4MPEG2 W4\n", "lacks the width or the height"},
      {"YUV4MPEG2 W0 H4\n", "'W0'"},
      {"YUV4MPEG2 W-4 H-4\n", "'W-4'"},
      {"YUV4MPEG2 W4x H4\n", "'W4x'"},
      {"YUV4MPEG2 W2000000000 H2000000000\n", "must have 1 to"},
      {"YUV4MPEG2 W4 H99999999999999999999\n", "must have 1 to"},
      {"YUV4MPEG2 W4 H4 C420p17\n", "colour space 'C420p17'"},
      {"YUV4MPEG2 W4 H4 C\033rgb\n", "colour space 'C?rgb'"},
      {"YUV4MPEG2 W4 H4 F25\n", "'F25'"},
      {"YUV4MPEG2 W4 H4 Ix\n", "'Ix'"}};
  for (const auto &[header, message] : cases) {
    write_file(shell / "a", header);
    shell.run("canny - b.y4m <a", 1, message);
    assert_int_equal(shell.count(), 1);
  }
  shell.run("canny gone.y4m b.y4m", 1, "gone.y4m: cannot be opened");
  shell.run("canny . b.y4m", 1, ".: cannot be read");
}

void wrong_usage_of_video_writes_nothing(void **) {
  const Shell shell;
  write_file(shell / "a.y4m", y4m(clip(1)));
  const End terminal(posix_openpt(O_RDWR | O_NOCTTY));
  assert_true(grantpt(terminal.descriptor()) == 0 && unlockpt(terminal.descriptor()) == 0);
  const std::string screen = ptsname(terminal.descriptor());
  const std::vector<std::pair<std::string, const char *>> cases = {
      {"a.y4m b.y4m --color", "--color does not go with video"},
      {"a.y4m b.y4m --gradients", "--gradients does not go with video"},
      {"a.y4m b.y4m --sigma -1", "sigma"},
      {"a.y4m b.mp4", "name a .y4m file"},
      {"- --out-dir d", "standard input has no name"},
      {"a.y4m - --points -", "--points would replace"},
      {"- b.y4m --points a.y4m <a.y4m", "--points would replace"},
      {"a.y4m - --report /dev/stdout", "--report"},
      {"- b.y4m <" + screen, "standard input is a terminal"},
      {"a.y4m - >" + screen, "standard output is a terminal"}};
  for (const auto &[arguments, message] : cases) {
    assert_true(shell.run("canny " + arguments, 2, message).out.empty());
    assert_int_equal(shell.count(), 1);
  }
}

void a_closed_pipe_ends_the_run_although_the_source_stays_open(void **) {
  const Shell shell;
  const std::string in = make_pipe(shell, "in");
  const std::string out = make_pipe(shell, "out");
  const pid_t child = shell.start("canny - - --points p.csv <in >out");
  const End source(in, O_WRONLY);
  { const End sink(out, O_RDONLY); }
  source.send(y4m(clip(1)));
  expect_failure(shell.wait_for(child), "standard output: cannot be written: the program that reads it has");
  assert_int_equal(shell.count(), 2);
}

void ctrl_c_ends_a_wait_for_input(void **) {
  const Shell shell;
  const std::string in = make_pipe(shell, "in");
  expect_failure(shell.interrupt("canny in b.y4m --points p.csv"), "interrupted");  // no writer yet
  const End source(in, O_RDWR);
  expect_failure(shell.interrupt("canny - b.y4m <in"), "interrupted");  // no header yet

  const std::string out = make_pipe(shell, "out");
  source.send(y4m(clip(1)) + "FRAME\nhalf");
  const pid_t child = shell.start("canny - - --points p.csv <in >out" + kFlags);
  const End sink(out, O_RDONLY);
  sink.expect(edge_video(clip(1)));
  kill(child, SIGINT);
  expect_failure(shell.wait_for(child), "interrupted");
  assert_int_equal(shell.count(), 2);
}

void ctrl_c_ends_a_wait_for_output(void **) {
  const Shell shell;
  write_file(shell / "a.y4m", large_video());
  const std::string out = make_pipe(shell, "out");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a.y4m - --points p.csv >out", "YUV4MPEG2 W512 H512 Cmono XCOLORRANGE=FULL\nFRAME\n"},
      {"a.y4m b.y4m --points out", "x,y,degrees,strength,frame\n"}};
  for (const auto &[arguments, start] : cases) {
    const pid_t child = shell.start(std::string("canny ").append(arguments).append(kFlags));
    const End sink(out, O_RDONLY);
    sink.expect(start);
    usleep(300'000);  // the outcome is the same if the pipe has not filled by then
    kill(child, SIGINT);
    expect_failure(shell.wait_for(child), "interrupted");
    assert_int_equal(shell.count(), 2);
  }
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(the_luma_of_every_colour_space_is_read),
      cmocka_unit_test(rate_interlacing_and_aspect_are_kept),
      cmocka_unit_test(a_long_video_stays_in_order_on_every_device),
      cmocka_unit_test(mask_points_and_chosen_thresholds_work_on_video),
      cmocka_unit_test(videos_and_images_share_a_folder),
      cmocka_unit_test(a_live_source_gets_each_frame_back_before_it_sends_the_next),
      cmocka_unit_test(a_bad_frame_ends_a_pipe_after_the_whole_ones_and_leaves_no_file),
      cmocka_unit_test(bad_headers_are_refused),
      cmocka_unit_test(wrong_usage_of_video_writes_nothing),
      cmocka_unit_test(a_closed_pipe_ends_the_run_although_the_source_stays_open),
      cmocka_unit_test(ctrl_c_ends_a_wait_for_input),
      cmocka_unit_test(ctrl_c_ends_a_wait_for_output),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
