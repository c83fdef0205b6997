#include "kernels/sample.h"

#include "kernels/lanes_math.h"

typedef struct sampler {
  const void *numbers;
  ptrdiff_t from, to; /* where the two frames start */
  bool packed;
  lanes t;
  lanes from_series[4], to_series[4];
} sampler;

/* Slerp's weight, sin(t a) / sin(a), as a series in 1 - cos(a). Only t is needed for its coefficients. */
LANES_INLINE void slerp_series(float t, lanes series[4]) {
  float first = t * (1 - t * t) * (1.0f / 3), second = first * (4 - t * t) * 0.1f;
  series[0] = lanes_all(t);
  series[1] = lanes_all(first);
  series[2] = lanes_all(second);
  series[3] = lanes_all(second * (9 - t * t) * (1.0f / 21));
}

LANES_INLINE lanes sum_series(const lanes series[4], lanes gap) {
  return series[0] + gap * (series[1] + gap * (series[2] + gap * series[3]));
}

LANES_INLINE lanes read_row(const sampler *sampling, ptrdiff_t at) {
  if (sampling->packed) return lanes_load_int16((const int16_t *)sampling->numbers + at);
  return lanes_load((const float *)sampling->numbers + at);
}

LANES_INLINE lanes4 read_rotation(const sampler *sampling, ptrdiff_t at) {
  return (lanes4){read_row(sampling, at), read_row(sampling, at + BLOCK), read_row(sampling, at + 2 * BLOCK),
                  read_row(sampling, at + 3 * BLOCK)};
}

LANES_INLINE void sample_rotation(const sampler *sampling, int offset, float *out, ptrdiff_t stride) {
  lanes4 a = read_rotation(sampling, sampling->from + offset),
         b = read_rotation(sampling, sampling->to + offset);
  lanes gap = 1.0f - lanes4_dot(a, b) * (sampling->packed ? 1 / (PACKED_ONE * PACKED_ONE) : 1.0f);
  lanes4 sum = lanes4_mix(a, sum_series(sampling->from_series, gap), b, sum_series(sampling->to_series, gap));
  lanes4_store(out, stride, lanes4_unit(sum));
}

LANES_INLINE void sample_vector(const sampler *sampling, const poise_track *track, int lane, float *out,
                                ptrdiff_t stride) {
  for (int row = 0; row < 3; row++) {
    int at = row * BLOCK + lane;
    lanes a = read_row(sampling, sampling->from + track->offset + at);
    lanes value = a + (read_row(sampling, sampling->to + track->offset + at) - a) * sampling->t;
    if (sampling->packed) {
      value = lanes_load(track->constants + at) + lanes_load(track->constants + 3 * BLOCK + at) * value;
    }
    lanes_store(out + row * stride, value);
  }
}

LANES_INLINE void copy_block(const float *from, ptrdiff_t from_stride, float *to, ptrdiff_t stride,
                             int rows) {
  for (int row = 0; row < rows; row++) {
    for (int lane = 0; lane < BLOCK; lane += WIDTH) {
      lanes_store(to + row * stride + lane, lanes_load(from + row * from_stride + lane));
    }
  }
}

LANES_INLINE void sample_rows(const sampler *sampling, const poise_track *track, int row, poise_rows rest,
                              poise_rows pose) {
  int rows = row == ROW_ROTATION ? 4 : 3;
  for (int slot = 0; slot < pose.count; slot += BLOCK) {
    float *out = rows_at(&pose, row, slot);
    if (track->slot != slot) {
      copy_block(rows_at(&rest, row, slot), rest.stride, out, pose.stride, rows);
      continue;
    }
    if (track->offset == TRACK_STILL) copy_block(track->constants, BLOCK, out, pose.stride, rows);
    for (int lane = 0; track->offset != TRACK_STILL && lane < BLOCK; lane += WIDTH) {
      if (row == ROW_ROTATION) {
        sample_rotation(sampling, track->offset + lane, out + lane, pose.stride);
      } else {
        sample_vector(sampling, track, lane, out + lane, pose.stride);
      }
    }
    track++;
  }
}

LANES_INLINE void sample_pose(const poise_frames *frames, int frame, float t, poise_rows rest,
                              poise_rows pose, bool packed) {
  sampler sampling;
  sampling.numbers = frames->numbers;
  sampling.from = (ptrdiff_t)frame * frames->frame_size;
  sampling.to = sampling.from + frames->frame_size;
  sampling.packed = packed;
  sampling.t = lanes_all(t);
  slerp_series(1 - t, sampling.from_series);
  slerp_series(t, sampling.to_series);
  sample_rows(&sampling, frames->tracks[1], ROW_ROTATION, rest, pose);
  sample_rows(&sampling, frames->tracks[0], ROW_POSITION, rest, pose);
  sample_rows(&sampling, frames->tracks[2], ROW_SCALE, rest, pose);
}

void KERNEL(sample)(const poise_frames *frames, int frame, float t, const poise_rows *rest,
                    const poise_rows *pose) {
  if (frames->packed) {
    sample_pose(frames, frame, t, *rest, *pose, true);
  } else {
    sample_pose(frames, frame, t, *rest, *pose, false);
  }
}
