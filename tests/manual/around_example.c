/* Runs a C fragment of the manual, on the pixels of a page of text. */
#include <gpuimg.h>
#include <stdio.h>

#include "size.h"

#ifdef USES_OPENCL
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#endif

static unsigned char pixels[width * height];

int main(void) {
  FILE *file = fopen("page.raw", "rb");
  if (file == NULL || fread(pixels, sizeof pixels, 1, file) != 1) {
    return 1;
  }
#ifdef USES_OPENCL
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem in_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels, NULL);
  cl_mem out_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof pixels, NULL, NULL);
#endif
#include "example.c"
#ifdef USES_OPENCL
  clFinish(queue);
#endif
  return 0;
}
