# For a host with an NVIDIA card and its container toolkit:
#
#   docker build -t gpuimg .
#   docker run --rm --gpus all -u "$(id -u)" -v "$PWD:/data" gpuimg denoise stack.tif clean.tif
ARG CUDA=12.6.3

FROM nvidia/cuda:${CUDA}-devel-ubuntu24.04 AS build
WORKDIR /source
COPY . .
RUN script/setup && apt-get install -y --no-install-recommends dpkg-dev file
RUN cmake -S . -B build -G Ninja -DGPUIMG_WITH_CUDA=ON -DGPUIMG_WITH_OPENCL=OFF \
    && cmake --build build && cpack --config build/CPackConfig.cmake -G DEB -B /packages

FROM nvidia/cuda:${CUDA}-runtime-ubuntu24.04
# More of Tesseract's packages, such as: --build-arg LANGUAGES="tesseract-ocr-deu tesseract-ocr-fra"
ARG LANGUAGES=""
COPY --from=build /packages/*.deb /packages/
RUN apt-get update && apt-get install -y --no-install-recommends /packages/*.deb ${LANGUAGES} \
    && rm -rf /packages /var/lib/apt/lists/*
WORKDIR /data
ENTRYPOINT ["gpuimg"]
