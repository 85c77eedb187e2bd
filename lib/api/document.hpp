#pragma once

#include "ocr/document.hpp"

struct gpuimg_document : gpuimg::Document {};
