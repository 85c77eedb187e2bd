// The caller's cl_mem, context and queue: what fits together, and what does not.
#include "devices/opencl/caller.hpp"

#include "devices/opencl/calls.hpp"

namespace {

using harness::create_cl;
using harness::OpenClCaller;
using testing::Job;

// A Canny whose views are packed at the start of whichever buffers it is given.
struct Edges {
  gpuimg_status run(const std::shared_ptr<void> &in, const std::shared_ptr<void> &out) {
    gpuimg_image from = host.image();
    from.memory = GPUIMG_MEMORY_OPENCL;
    from.offset += shift;
    gpuimg_image to = from;
    from.data = in.get();
    to.data = out.get();
    return calls.run(Job::canny, from, to, nullptr);
  }

  void expect_refusal(const std::shared_ptr<void> &in, const std::shared_ptr<void> &out,
                      const std::string &cause, gpuimg_status status = GPUIMG_ERROR_ARGUMENT) {
    testing::expect_error(run(in, out), calls.report, status, cause);
  }

  void expect_right(OpenClCaller &caller, const std::shared_ptr<void> &in, const std::shared_ptr<void> &out) {
    testing::expect_ok(run(in, out), calls.report);
    testing::TestImage result = host;
    caller.download(out.get(), result.bytes());
    assert_true(calls.matches_cpu(Job::canny, result));
  }

  void use_queue_of(const OpenClCaller &caller) {
    calls.stream = caller.stream();
    calls.use_stream = true;
  }

  testing::Calls calls;
  testing::TestImage host = calls.input(Job::canny);
  int64_t shift = 0;
};

std::shared_ptr<void> sub_buffer(const std::shared_ptr<void> &whole, size_t origin, size_t size) {
  const cl_buffer_region region{origin, size};
  return create_cl(clReleaseMemObject, clCreateSubBuffer, static_cast<cl_mem>(whole.get()), CL_MEM_READ_WRITE,
                   CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void the_second_device_is_found_by_its_buffer_or_its_queue(void ** /*state*/) {
  Edges edges;
  OpenClCaller caller(1);
  for (const bool with_queue : {false, true}) {
    if (with_queue) {
      edges.use_queue_of(caller);
    }
    const auto buffer = caller.upload(edges.host.bytes());
    edges.expect_right(caller, buffer, buffer);
    testing::expect_ok(edges.run(buffer, buffer), edges.calls.report);
    assert_string_equal(gpuimg_report_device(edges.calls.report), "opencl:1");
    caller.download(buffer.get(), testing::TestImage(edges.host).bytes());
  }
}

// More than the library keeps queues for, each released before the next is made.
void contexts_may_come_and_go(void ** /*state*/) {
  Edges edges;
  for (int i = 0; i < 12; ++i) {
    OpenClCaller caller(0);
    edges.use_queue_of(caller);
    const auto buffer = caller.upload(edges.host.bytes());
    edges.expect_right(caller, buffer, buffer);
  }
}

void handles_of_different_contexts_are_refused(void ** /*state*/) {
  Edges edges;
  OpenClCaller first(0);
  OpenClCaller second(0);
  const auto in = first.upload(edges.host.bytes());
  edges.expect_refusal(in, second.upload(edges.host.bytes()), "different cl_contexts");
  const auto foreign = second.upload(edges.host.bytes());
  gpuimg_image mask = edges.host.image();
  mask.memory = GPUIMG_MEMORY_OPENCL;
  mask.data = foreign.get();
  edges.calls.mask = &mask;
  edges.expect_refusal(in, in, "in and mask belong to different cl_contexts");
  edges.calls.mask = nullptr;
  edges.use_queue_of(second);
  edges.expect_refusal(in, in, "another cl_context");
  edges.calls.stream = nullptr;
  edges.expect_refusal(in, in, "the stream is null");
}

void an_out_of_order_queue_is_refused(void ** /*state*/) {
  Edges edges;
  OpenClCaller caller(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  edges.use_queue_of(caller);
  const auto buffer = caller.upload(edges.host.bytes());
  edges.expect_refusal(buffer, buffer, "in-order queue", GPUIMG_ERROR_UNSUPPORTED);
}

void a_view_must_lie_within_its_buffer_to_the_byte(void ** /*state*/) {
  Edges edges;
  OpenClCaller caller(0);
  const auto exact =
      caller.upload(std::vector<std::byte>(edges.calls.shape.width * edges.calls.shape.height));
  edges.shift = -edges.host.image().offset;
  testing::expect_ok(edges.run(exact, exact), edges.calls.report);
  edges.shift += 1;
  edges.expect_refusal(exact, exact, "past the end");
  edges.shift -= 2;
  edges.expect_refusal(exact, exact, "before");
}

void sub_buffers_must_not_overlap(void ** /*state*/) {
  constexpr size_t kAligned = 4096;
  Edges edges;
  OpenClCaller caller(0);
  std::vector<std::byte> bytes = edges.host.bytes();
  bytes.resize(2 * kAligned);
  const auto whole = caller.upload(bytes);
  const auto front = sub_buffer(whole, 0, kAligned);
  const auto back = sub_buffer(whole, kAligned, kAligned);
  edges.expect_refusal(back, sub_buffer(whole, kAligned, kAligned), "overlaps");
  edges.expect_refusal(whole, front, "overlaps");
  edges.expect_right(caller, front, back);
}

void access_flags_are_respected(void ** /*state*/) {
  Edges edges;
  OpenClCaller caller(0);
  std::vector<std::byte> &bytes = edges.host.bytes();
  const auto with_flag = [&](cl_mem_flags flag) {
    return create_cl(clReleaseMemObject, clCreateBuffer, caller.context(), flag | CL_MEM_COPY_HOST_PTR,
                     bytes.size(), bytes.data());
  };
  edges.expect_right(caller, with_flag(CL_MEM_READ_ONLY), with_flag(CL_MEM_WRITE_ONLY));
  edges.expect_refusal(with_flag(CL_MEM_WRITE_ONLY), with_flag(CL_MEM_READ_WRITE), "CL_MEM_WRITE_ONLY");
  edges.expect_refusal(with_flag(CL_MEM_READ_WRITE), with_flag(CL_MEM_READ_ONLY), "CL_MEM_READ_ONLY");
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(the_second_device_is_found_by_its_buffer_or_its_queue),
                              cmocka_unit_test(contexts_may_come_and_go),
                              cmocka_unit_test(handles_of_different_contexts_are_refused),
                              cmocka_unit_test(an_out_of_order_queue_is_refused),
                              cmocka_unit_test(a_view_must_lie_within_its_buffer_to_the_byte),
                              cmocka_unit_test(sub_buffers_must_not_overlap),
                              cmocka_unit_test(access_flags_are_respected)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
